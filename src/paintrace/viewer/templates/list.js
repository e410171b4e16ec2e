/** Recordings differ at the ends of their names, so a name that is too wide for the list loses its start. */
function labelOptions(list, isUnsaved) {
  const pen = document.createElement("canvas").getContext("2d");
  const style = getComputedStyle(list);
  pen.font = `${style.fontSize} ${style.fontFamily}`;
  const room = list.clientWidth - 50; // less the padding and the arrow
  [...list.options].forEach((option, index) => {
    const before = isUnsaved(index) ? `● ${index + 1}. ` : `${index + 1}. `;
    let letters = [...option.value];
    let label = before + option.value;
    while (letters.length > 1 && pen.measureText(label).width > room) {
      letters = letters.slice(Math.ceil(letters.length / 10));
      label = `${before}…${letters.join("")}`;
    }
    if (option.textContent !== label) option.textContent = label;
  });
}
