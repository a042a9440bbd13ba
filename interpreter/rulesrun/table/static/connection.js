// The socket. It reconnects by itself, and the server then tells the whole story again.

const FINAL = { 4001: "closed", 4002: "replaced" };
let socket = null;

export function connect(onMessage, onLink, wait = 250) {
  const address = new URL("socket", location.href);
  address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  socket = new WebSocket(address);
  socket.onopen = () => {
    wait = 250;
    onLink("open");
  };
  socket.onmessage = (event) => onMessage(JSON.parse(event.data));
  socket.onclose = ({ code }) => {
    onLink(FINAL[code] ?? "lost");
    if (!FINAL[code]) setTimeout(connect, wait, onMessage, onLink, Math.min(wait * 2, 3000));
  };
}

export function send(type, details = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...details }));
}
