// The socket. It reconnects by itself, and the server then tells the whole story again.

const REASONS = { 4001: "closed", 4002: "replaced" };
const LONGEST_WAIT = 3000;
let socket = null;

export function connect(onMessage, onLink, wait = 250) {
  const address = new URL("socket", location.href);
  address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  socket = new WebSocket(address);
  let isOpen = false;
  socket.onmessage = (event) => {
    // A closed link is answered too, but told nothing.
    if (!isOpen) onLink("open");
    [isOpen, wait] = [true, 250];
    onMessage(JSON.parse(event.data));
  };
  socket.onclose = ({ code }) => {
    const link = REASONS[code] ?? "lost";
    onLink(link);
    // A link that is closed opens again if the host gives the seat back.
    if (link === "replaced") return;
    setTimeout(connect, wait, onMessage, onLink, Math.min(wait * 2, LONGEST_WAIT));
  };
}

export function send(type, details = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...details }));
}
