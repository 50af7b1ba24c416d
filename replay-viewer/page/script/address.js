// The viewer's settings in its own address. One in the fragment wins over one in the query.

export function setting(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? new URLSearchParams(location.search).get(name);
}

/** Null unless the address names a beat. */
export function linkedBeat() {
  return /^\d{1,6}$/.test(setting("beat")) ? Number(setting("beat")) : null;
}

/** The page that `page` names, which must be on the viewer's own site. */
function watchPage() {
  const page = setting("page") && URL.parse(setting("page"), location.href);
  return page?.host === location.host && page.protocol === location.protocol ? page : null;
}

export function linkTo(beat, spoilers) {
  const page = watchPage();
  if (page) return new URL(`?beat=${beat}${spoilers ? "" : "&spoilers=off"}`, page).href;
  const settings = new URLSearchParams(location.hash.slice(1));
  settings.set("beat", beat);
  if (!spoilers || setting("spoilers")) settings.set("spoilers", spoilers ? "on" : "off");
  return new URL(`#${settings}`, location.href).href;
}
