// Puts a figure on the page. `data.html` comes from templates that escape all that they are given.
const REACH = 24; // pixels

const pointsIn = (plot) =>
  [...plot.querySelectorAll("text")].flatMap((series) => {
    const [xs, ys] = ["x", "y"].map((axis) => series.getAttribute(axis).split(" ").map(parseFloat));
    const queries = JSON.parse(series.dataset.queries);
    return JSON.parse(series.dataset.hints).map((hint, i) => ({ x: xs[i], y: ys[i], hint, query: queries[i] }));
  });

// One link covers the plot, and leads to whichever point is nearest to the pointer.
const followPointer = (link) => {
  let points;
  const show = (point) => {
    link.firstChild.hidden = !point;
    if (point?.query === undefined) link.removeAttribute("href");
    else link.href = `${link.dataset.opens}&${new URLSearchParams({ query: point.query })}`;
    if (!point) return;
    link.firstChild.textContent = point.hint;
    const side = `${point.x < 50 ? "12px" : "calc(-100% - 12px)"} -${point.y}%`;
    link.style.cssText = `--x: ${point.x}%; --y: ${point.y}%; --side: ${side}`;
  };
  link.onpointermove = link.onpointerdown = ({ clientX, clientY }) => {
    const { left, top, width, height } = link.getBoundingClientRect();
    const distance = ({ x, y }) =>
      Math.hypot(left + (x * width) / 100 - clientX, top + (y * height) / 100 - clientY);
    points ??= pointsIn(link.parentElement);
    show(points.filter((point) => distance(point) < REACH).sort((a, b) => distance(a) - distance(b))[0]);
  };
  link.onmouseleave = () => show();
};

export default ({ data, parentElement }) => {
  const holder = parentElement.querySelector(".figure");
  if (holder.drawn === data.html) return;
  holder.innerHTML = holder.drawn = data.html;
  holder.querySelectorAll(".pointer").forEach(followPointer);
};
