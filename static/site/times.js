// Shows instants in the reader's zone, and counts down by the site's clock, not the reader's.

let skew = 0;

export function setSiteTime(stamp) {
  skew = Date.parse(stamp) - Date.now();
}

function localText(instant) {
  return instant.toLocaleString(undefined, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    second: instant.getSeconds() ? "2-digit" : undefined,
    timeZoneName: "short",
  });
}

function timeLeft(deadline) {
  const left = Math.ceil((deadline - Date.now() - skew) / 1000);
  if (left <= 0) return "time is up";
  const [days, hours, minutes, seconds] = [left / 86400, (left / 3600) % 24, (left / 60) % 60, left % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  if (days) return `${days}d ${two(hours)}h ${two(minutes)}m`;
  return `${hours ? `${hours}h ` : ""}${two(minutes)}m ${two(seconds)}s`;
}

function countDown() {
  for (const time of document.querySelectorAll("time[data-countdown]")) {
    time.textContent = timeLeft(Date.parse(time.dateTime));
  }
}

/** Shows every time in the reader's zone. Call it again after adding times to the page. */
export function showTimes() {
  for (const time of document.querySelectorAll("time[data-local]")) {
    time.textContent = localText(new Date(time.dateTime));
    time.title = time.dateTime;
  }
  countDown();
}

setSiteTime(document.documentElement.dataset.siteTime);
showTimes();
setInterval(countDown, 1000);
