// The photo: zoom, rotate and pan, and the marks that show where each field was read.

const MOST_ZOOM = 8;

function setUp(viewer) {
  const stage = viewer.querySelector(".stage");
  const sheets = [...stage.querySelectorAll(".sheet")];
  let zoom = 1; // 1 is as wide as the stage
  let turn = 0;

  function aspect(sheet) {
    const { naturalWidth: width, naturalHeight: height } = sheet.querySelector("img");
    return (turn % 180 ? width / height : height / width) || 0;
  }

  function layOut() {
    const width = stage.clientWidth * zoom;
    for (const sheet of sheets.filter(aspect)) {
      const height = width * aspect(sheet);
      sheet.classList.add("sized");
      Object.assign(sheet.style, { width: `${width}px`, height: `${height}px` });
      Object.assign(sheet.firstElementChild.style, { width: `${turn % 180 ? height : width}px`, rotate: `${turn}deg` });
    }
  }

  const wholeZoom = () => Math.min(1, stage.clientHeight / (stage.clientWidth * aspect(sheets[0])));

  function zoomTo(wanted) {
    const x = (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth;
    const y = (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight;
    zoom = Math.min(MOST_ZOOM, Math.max(wholeZoom(), wanted));
    layOut();
    stage.scrollTo(x * stage.scrollWidth - stage.clientWidth / 2, y * stage.scrollHeight - stage.clientHeight / 2);
  }

  function bounds(marks) {
    const boxes = [...marks].map((mark) => mark.getBoundingClientRect());
    const edge = (pick, side) => pick(...boxes.map((box) => box[side]));
    const [left, top] = [edge(Math.min, "left"), edge(Math.min, "top")];
    return new DOMRect(left, top, edge(Math.max, "right") - left, edge(Math.max, "bottom") - top);
  }

  function centre(marks, across = marks, behavior = "instant") {
    const [frame, wide, tall] = [stage.getBoundingClientRect(), bounds(across), bounds(marks)];
    // Marks that do not all fit are shown from their lower end, where the total is.
    const middle = Math.max(tall.top + tall.height / 2, tall.bottom - frame.height * 0.42);
    stage.scrollBy({
      left: wide.left + wide.width / 2 - frame.left - frame.width / 2,
      top: middle - frame.top - frame.height / 2,
      behavior,
    });
  }

  function showThePrint() {
    const marks = stage.querySelectorAll("polygon");
    const fields = stage.querySelectorAll("polygon:not([data-mark=print])");
    const doubts = stage.querySelectorAll("polygon.in-doubt");
    layOut();
    if ("whole" in viewer.dataset || !fields.length) return zoomTo(0);
    zoomTo(Math.min(2.5, (0.92 * stage.clientWidth) / bounds(marks).width));
    centre(doubts.length ? doubts : fields, marks);
  }

  const on = (selector, keys, action) => {
    const button = viewer.querySelector(selector);
    button.dataset.key = keys;
    button.addEventListener("click", () => action(button));
  };
  on("[data-zoom^='0']", "Minus NumpadSubtract", ({ dataset }) => zoomTo(zoom * dataset.zoom));
  on("[data-zoom^='1']", "Equal NumpadAdd", ({ dataset }) => zoomTo(zoom * dataset.zoom));
  on("[data-fit]", "Digit0", () => zoomTo(0));
  on("[data-rotate]", "KeyR", () => {
    turn = (turn + 90) % 360;
    zoomTo(Math.min(zoom, 1));
  });

  stage.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) stage.scrollBy(-event.movementX, -event.movementY);
  });
  stage.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomTo(zoom * Math.exp(-event.deltaY / 300));
  });
  const spread = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  let zoomPerPixel = 0;
  stage.addEventListener("touchstart", ({ touches }) => {
    if (touches.length === 2) zoomPerPixel = zoom / spread(touches);
  });
  stage.addEventListener("touchmove", ({ touches }) => {
    if (touches.length === 2) zoomTo(zoomPerPixel * spread(touches));
  });

  document.addEventListener("focusin", ({ target }) => {
    const field = target.closest("[data-field]")?.dataset.field;
    for (const mark of stage.querySelectorAll("polygon")) mark.classList.toggle("active", mark.dataset.mark === field);
    const active = stage.querySelectorAll("polygon.active");
    if (active.length) centre(active, zoom > 2.5 ? active : stage.querySelectorAll("polygon"), "smooth");
  });
  window.addEventListener("resize", layOut);
  Promise.allSettled(sheets.map((sheet) => sheet.querySelector("img").decode())).then(showThePrint);
}

document.querySelectorAll(".viewer").forEach(setUp);
