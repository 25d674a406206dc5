// Sounds and images fetched ahead, so that the next trial starts at once, even offline.
const downloads = new Map();

export function download(url) {
  if (!downloads.has(url)) {
    const entry = {};
    entry.blob = fetch(url).then(async (response) => {
      if (!response.ok) throw new Error(response.statusText);
      const blob = await response.blob();
      if (downloads.get(url) === entry) entry.copy = URL.createObjectURL(blob);
      return blob;
    });
    entry.blob.catch(() => downloads.delete(url)); // it is tried again when its turn comes
    downloads.set(url, entry);
  }
  return downloads.get(url).blob;
}

// The copy on this device if it has arrived, or else the address to stream from.
export function nearest(url) {
  return downloads.get(url)?.copy ?? url;
}

export function keepOnly(urls) {
  for (const [url, { copy }] of downloads) {
    if (urls.includes(url)) continue;
    if (copy) URL.revokeObjectURL(copy);
    downloads.delete(url);
  }
}
