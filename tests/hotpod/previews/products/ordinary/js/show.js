export function show(id, value) {
  const output = document.getElementById(id) ?? document.body.appendChild(document.createElement("output"));
  Object.assign(output, { id, textContent: value });
}
