from .compiler import BridgeError as BridgeError
from .installer import install_bridge as install_bridge
