// Talking to the server. A refusal becomes an Error with the server's own words.

const RECONNECT_MS = [250, 500, 1000, 2000];
const PATIENCE_MS = 60_000;

async function request(path, options = {}) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(`/internal${path}`, { ...options, signal }).catch(() => {
    throw new Error("The server cannot be reached");
  });
  const isJson = response.headers.get("content-type")?.includes("json");
  const answer = await (isJson ? response.json() : response.text());
  if (!response.ok) throw Object.assign(new Error(answer.error ?? answer), { status: response.status });
  return answer;
}

export const get = (path) => request(path);

export function post(path, body = {}, token = null) {
  return request(path, {
    method: "POST",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
}

/** Keeps a WebSocket open, through dropped connections and restarts. Returns a function that sends. */
export function connect(path, { onOpen, onMessage, onClose }) {
  let socket;
  let failures = 0;
  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/internal${path}`);
    socket.onopen = () => {
      failures = 0;
      onOpen?.();
    };
    socket.onmessage = (event) => onMessage(JSON.parse(event.data));
    socket.onclose = () => {
      onClose?.();
      setTimeout(open, RECONNECT_MS[failures++] ?? RECONNECT_MS.at(-1));
    };
  }
  open();
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
