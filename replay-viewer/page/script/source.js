// A replay's bytes, from an address or from a file.

const LARGEST_MIB = 8;

export async function fetchReplay(address) {
  const url = URL.parse(address, location.href);
  if (!["http:", "https:"].includes(url?.protocol)) {
    throw new Error("The replay's address must start with https:// or http://, or be relative.");
  }
  const response = await fetch(url).catch(() => {
    throw new Error(`The replay could not be fetched from ${url.host}. It may be down, or not open to this page.`);
  });
  if (!response.ok) throw new Error((await reasonIn(response)) ?? `The replay could not be fetched: ${url.host} answered HTTP ${response.status}.`);
  return readReplay(response.body ?? new Blob().stream());
}

/** A Hotpod site says why it refuses, as when an admin has withheld the replay. */
async function reasonIn(response) {
  try {
    const { detail } = JSON.parse(new TextDecoder().decode(await readAll(response.body)));
    return typeof detail === "string" ? detail : null;
  } catch {
    return null;
  }
}

export async function readReplay(stream) {
  const bytes = await readAll(stream, "The file could not be read to its end.");
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const unzipped = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return readAll(unzipped, "The file is gzipped, and damaged or cut short.");
}

async function readAll(stream, whenBroken) {
  const reader = stream.getReader();
  const chunks = [];
  let size = 0;
  for (;;) {
    const { done, value } = await reader.read().catch(() => {
      throw new Error(whenBroken);
    });
    if (done) break;
    chunks.push({ value, at: size });
    size += value.length;
    if (size > LARGEST_MIB * 2 ** 20) {
      reader.cancel();
      throw new Error(`The file is over the limit of ${LARGEST_MIB} MiB.`);
    }
  }
  const bytes = new Uint8Array(size);
  for (const { value, at } of chunks) bytes.set(value, at);
  return bytes;
}
