import regularUrl from '@expo-google-fonts/inter/400Regular/Inter_400Regular.ttf?url';
import boldUrl from '@expo-google-fonts/inter/600SemiBold/Inter_600SemiBold.ttf?url';
import { PRINT_DENSITY } from './paper.svelte.ts';
import { type Snapshot, svgElement } from './snapshot.ts';

const POINTS_PER_PIXEL = 72 / 96;

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(blob);
  });
}

/** The weights of Inter that the picture uses. */
function embeddedFonts(svg: SVGSVGElement): Promise<{ weight: string; url: string }[]> {
  const used = Object.entries({ 400: regularUrl, 600: boldUrl }).filter(
    ([weight]) => weight === '400' || svg.querySelector(`text[font-weight="${weight}"]`),
  );
  return Promise.all(
    used.map(async ([weight, url]) => ({ weight, url: await dataUrl(await (await fetch(url)).blob()) })),
  );
}

export function toSvg({ svg }: Snapshot): Blob {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: 'image/svg+xml' });
}

/** An SVG drawn as an image cannot reach the page's fonts, so this one holds them. */
export async function pictureUrl(picture: Snapshot): Promise<string> {
  const style = svgElement('style');
  for (const { weight, url } of await embeddedFonts(picture.svg))
    style.append(`@font-face { font-family: Inter; font-weight: ${weight}; src: url(${url}) }`);
  picture.svg.prepend(style);
  return dataUrl(toSvg(picture));
}

export async function toPng(picture: Snapshot): Promise<Blob> {
  const image = new Image();
  image.src = await pictureUrl(picture);
  await image.decode();
  const [width, height] = [picture.width, picture.height].map((length) => Math.round(length * PRINT_DENSITY));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, width, height);
  return canvas.convertToBlob();
}

/** The converter measures a text in the browser, where it is narrower than in the PDF, so the PDF places each. */
function anchorAtStart(svg: SVGSVGElement, unitWidth: (text: string) => number): void {
  for (const text of svg.querySelectorAll('text:not([text-anchor=start])')) {
    const number = (name: string): number => Number(text.getAttribute(name));
    const share = text.getAttribute('text-anchor') === 'end' ? 1 : 0.5;
    const width = unitWidth(text.textContent.trim()) * number('font-size');
    text.setAttribute('x', String(number('x') - share * width));
    text.setAttribute('text-anchor', 'start');
  }
}

export async function toPdf({ svg, ...size }: Snapshot): Promise<Blob> {
  const [{ jsPDF }, { svg2pdf }, fonts] = await Promise.all([
    import('jspdf'),
    import('svg2pdf.js'),
    embeddedFonts(svg),
  ]);
  const [width, height] = [size.width, size.height].map((length) => length * POINTS_PER_PIXEL);
  const orientation = width > height ? 'landscape' : 'portrait';
  const pdf = new jsPDF({
    unit: 'pt',
    format: [width, height],
    orientation,
    compress: true,
    putOnlyUsedFonts: true,
  });
  for (const { weight, url } of fonts) {
    pdf.addFileToVFS(`Inter-${weight}.ttf`, url.slice(url.indexOf(',') + 1));
    pdf.addFont(`Inter-${weight}.ttf`, 'Inter', 'normal', Number(weight));
  }
  pdf.setFont('Inter');
  // The converter forgets an inherited font within a clipped group.
  svg.removeAttribute('font-family');
  for (const text of svg.querySelectorAll('text')) text.setAttribute('font-family', 'Inter');
  anchorAtStart(svg, (text) => pdf.getStringUnitWidth(text));
  // The converter would paint a text's halo over it.
  for (const text of svg.querySelectorAll('text[paint-order]')) text.setAttribute('stroke', 'none');
  await svg2pdf(svg, pdf, { width, height });
  return pdf.output('blob');
}
