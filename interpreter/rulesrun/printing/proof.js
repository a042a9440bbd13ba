// Run on the page before it is printed. Shrinks lettering until it fits, and reports what is amiss.
(async () => {
  const SMALLEST_READABLE = (5 * 96) / 72;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize);
  const nameOf = (piece) => piece.querySelector(".card-name, h2, span")?.textContent ?? "back";

  function shrink(elements, isTooBig) {
    for (let step = 0; step < 40 && isTooBig(); step++) {
      const sizes = elements.map(sizeOf);
      elements.forEach((element, at) => (element.style.fontSize = `${sizes[at] * 0.95}px`));
    }
  }

  function spills(piece) {
    const corner = piece.querySelector(":not(.card-plain) > .card-corner");
    const words = corner ? all(".card-kinds, .card-text, .card-values", piece) : [];
    const isCovered = words.some((element) => overlap(element, corner));
    return isCovered || piece.scrollHeight > piece.clientHeight + 1;
  }

  function overlap(...both) {
    const [a, b] = both.map((thing) => thing.getBoundingClientRect());
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  }

  function fitSymbol(art) {
    const symbol = document.createRange();
    symbol.selectNodeContents(art);
    // The badge may cover the edge of an emoji, but no letter.
    const corner = art.parentNode.querySelector(":not(.card-plain) > .card-corner");
    if (corner && /[\p{L}\p{N}]/u.test(art.textContent) && overlap(symbol, corner)) {
      art.style.paddingLeft = `${corner.offsetLeft + corner.offsetWidth + 4}px`;
    }
    shrink([art], () => {
      const { paddingLeft, paddingRight } = getComputedStyle(art);
      const room = art.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
      return symbol.getBoundingClientRect().width > room || sizeOf(art) * 1.2 > art.clientHeight;
    });
  }

  function breaksAWord(element) {
    element.style.overflowWrap = "normal";
    const breaks = element.scrollWidth > element.clientWidth;
    element.style.overflowWrap = "";
    return breaks && sizeOf(element) > SMALLEST_READABLE * 1.1;
  }

  /** Whether it can still be read. */
  function fit(piece) {
    for (const label of all(":scope > span", piece)) shrink([label], () => breaksAWord(label));
    const words = all(".card-name, .card-kinds, .card-text, .card-values, .entry, :scope > span", piece);
    shrink(words, () => spills(piece));
    all(".card-art:not(:empty)", piece).forEach(fitSymbol);
    return !spills(piece) && words.every((element) => sizeOf(element) >= SMALLEST_READABLE);
  }

  const pen = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });
  function drawn(letter, font) {
    pen.clearRect(0, 0, 32, 32);
    pen.font = `20px ${font}`;
    pen.fillText(letter, 4, 24);
    return pen.getImageData(0, 0, 32, 32).data.join();
  }

  /** The letters that come out as the same empty box as one that no font has. */
  function missingLetters() {
    const byFont = new Map();
    for (const element of all(".cell *:not(:has(*))")) {
      const font = getComputedStyle(element).fontFamily;
      byFont.set(font, (byFont.get(font) ?? "") + element.textContent);
    }
    return [...byFont].flatMap(([font, text]) => {
      const box = drawn("\u{10FFFF}", font);
      const letters = new Set(text.match(/(?![ -~])[\p{L}\p{N}\p{P}\p{S}]/gu));
      return [...letters].filter((letter) => drawn(letter, font) === box);
    });
  }

  const pictures = new Map(all(".cell [class*=picture-]").map((e) => [e.className, e]));
  const damaged = [];
  for (const element of pictures.values()) {
    const image = new Image();
    image.src = getComputedStyle(element).backgroundImage.slice(5, -2);
    const loads = await new Promise((done) => {
      image.onload = () => done(true);
      image.onerror = () => done(!image.src.startsWith("data:"));
    });
    if (!loads) damaged.push(nameOf(element.closest(".cell")));
  }
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  // Cards are measured upright.
  const turned = all(".turned");
  for (const sheet of turned) sheet.classList.remove("turned");
  const cramped = all(".cell > *").filter((piece) => !fit(piece)).map(nameOf);
  for (const sheet of turned) sheet.classList.add("turned");
  return { cramped, damaged, missing: missingLetters() };
})();
