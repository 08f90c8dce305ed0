import fontUrl from '@expo-google-fonts/inter/400Regular/Inter_400Regular.ttf?url';
import { type Snapshot, svgElement } from './snapshot.ts';

const PNG_DENSITY = 3;

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(blob);
  });
}

const embeddedFont = async (): Promise<string> => dataUrl(await (await fetch(fontUrl)).blob());

export function toSvg({ svg }: Snapshot): Blob {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: 'image/svg+xml' });
}

export async function toPng(picture: Snapshot): Promise<Blob> {
  // An SVG drawn as an image cannot reach the page's fonts.
  const style = svgElement('style');
  style.textContent = `@font-face { font-family: Inter; src: url(${await embeddedFont()}) }`;
  picture.svg.prepend(style);
  const image = new Image();
  image.src = await dataUrl(toSvg(picture));
  await image.decode();
  const canvas = new OffscreenCanvas(picture.width * PNG_DENSITY, picture.height * PNG_DENSITY);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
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

export async function toPdf({ svg, width, height }: Snapshot): Promise<Blob> {
  const [{ jsPDF }, { svg2pdf }, font] = await Promise.all([
    import('jspdf'),
    import('svg2pdf.js'),
    embeddedFont(),
  ]);
  const orientation = width > height ? 'landscape' : 'portrait';
  const pdf = new jsPDF({ unit: 'pt', format: [width, height], orientation, compress: true });
  pdf.addFileToVFS('Inter.ttf', font.slice(font.indexOf(',') + 1));
  pdf.addFont('Inter.ttf', 'Inter', 'normal');
  pdf.setFont('Inter');
  anchorAtStart(svg, (text) => pdf.getStringUnitWidth(text));
  await svg2pdf(svg, pdf, { width, height });
  return pdf.output('blob');
}
