// What libraries do, which the guards must let through.
import { show } from "./show.js";

const box = document.body.appendChild(document.createElement("div"));
box.innerHTML = `<a href="javascript:this.pressed(1)">Link</a> <b onclick="pressed(2)">Handler</b>`;
let presses = "";
window.pressed = (which) => show("presses", (presses += which));

const source = `importScripts("data:text/javascript,self.six = 6"); postMessage(eval("six * 7"))`;
const url = URL.createObjectURL(new Blob([source]));
new Worker(url).onmessage = ({ data }) => show("inline", new Function("n", "return n")(data));
URL.revokeObjectURL(url);
