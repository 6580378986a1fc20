"""The compiled steps of learning: the losses, backpropagation and the update of the rows."""
