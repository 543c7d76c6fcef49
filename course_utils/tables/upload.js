// The browser's half of upload.py: send the chosen file a piece at a time, and say how it is going.

const PIECE_BYTES = 256 * 1024; // far below what JupyterLab or Colab will drop
const PATIENCE_MS = 3000;

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const button = Object.assign(document.createElement("button"), { textContent: "Upload a file" });
  const status = document.createElement("span");
  button.style.cssText = "font: inherit; padding: 0.4em 1em; margin-right: 1em";
  status.role = "status";
  el.append(input, button, status);

  let latest; // the id of the last file chosen here
  const say = (text) => (status.textContent = text);

  // Send a message, and wait for the kernel to answer it.
  function ask(message, name) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        if (message.id !== latest) return;
        say(
          `${name} has not arrived: the notebook is not answering. If cells are running, wait. ` +
            "If not, run this cell again and choose the file again.",
        );
      }, PATIENCE_MS);
      function hear(reply) {
        if (reply.id !== message.id) return;
        clearTimeout(timer);
        model.off("msg:custom", hear);
        reply.error ? reject(new Error(reply.error)) : resolve(reply);
      }
      model.on("msg:custom", hear);
      model.send(message);
    });
  }

  async function send(file) {
    const id = (latest = crypto.getRandomValues(new Uint32Array(2)).join("-"));
    try {
      await ask({ id, name: file.name, size: file.size }, file.name);
      let start = 0, reply;
      do {
        say(`Uploading ${file.name}: ${Math.floor((100 * start) / (file.size || 1))}%`);
        const piece = await base64(file.slice(start, start + PIECE_BYTES));
        reply = await ask({ id, start, piece }, file.name);
        start += PIECE_BYTES;
      } while (start < file.size);
      say(reply.status);
    } catch (error) {
      if (id === latest) say(`Not uploaded. ${error.message}`);
    }
  }

  button.onclick = () => input.click();
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again, once corrected
    if (file) send(file);
  };
  say(model.get("status"));
}

export default { render };
