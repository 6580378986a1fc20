// The slider for the computer's level.

const LEVELS = [
  [20, "Full strength"],
  [13, "Very strong"],
  [8, "Strong"],
  [4, "Steady"],
  [2, "Casual"],
  [0, "Beginner"],
];

export function wireLevel(slider, output) {
  slider.oninput = () => {
    output.value = slider.ariaValueText = `${slider.value} · ${LEVELS.find(([least]) => slider.value >= least)[1]}`;
  };
  slider.oninput();
}
