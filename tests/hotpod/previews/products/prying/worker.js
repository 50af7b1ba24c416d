onmessage = ({ data }) => fetch(data, { mode: "no-cors" }).then(() => postMessage("loaded"), () => postMessage("refused"));
