// The methods of ROOT's vectors, as expressions of the members that are stored.
import { quoteName } from '../contract/expressions.ts';

/** In every convention. A vector in a plane lacks the last three. */
interface Components {
  x: string;
  y: string;
  pt: string;
  phi: string;
  z?: string;
  eta?: string;
  p2?: string;
}

/** Gives the column that holds a member. */
type Members = (member: string) => string | undefined;

/** ROOT gives a spacelike vector a negative mass. */
const signedRoot = (square: string): string => `copysign(sqrt(abs(${square})), ${square})`;

function spatial(member: Members): Components | undefined {
  const [x, y, z, eta, phi] = ['fX', 'fY', 'fZ', 'fEta', 'fPhi'].map(member);
  const radius = member('fPt') ?? member('fRho');
  let flat: Components;
  if (x && y) flat = { x, y, pt: `hypot(${x}, ${y})`, phi: `atan2(${y}, ${x})` };
  else if (radius && phi)
    flat = { x: `(${radius} * cos(${phi}))`, y: `(${radius} * sin(${phi}))`, pt: radius, phi };
  else return undefined;
  const { pt } = flat;
  if (eta) return { ...flat, eta, z: `(${pt} * sinh(${eta}))`, p2: `sq(${pt} * cosh(${eta}))` };
  if (!z) return flat;
  const p2 = `(sq(${flat.x}) + sq(${flat.y}) + sq(${z}))`;
  return { ...flat, z, eta: `${z} == 0 ? 0 : asinh(${z} / ${pt})`, p2 };
}

function methodsOf(member: Members, isOld: boolean): Record<string, string | undefined> {
  const { x, y, z, pt, phi, eta, p2 } = spatial(member) ?? {};
  if (!pt) return {};
  const inPlane = { 'Px px X x': x, 'Py py Y y': y };
  if (!z)
    return {
      ...inPlane,
      'Mod R r': pt,
      'Phi phi': isOld ? `pi + (${pt} == 0 ? 0 : atan2(-${y}, -${x}))` : phi,
    };
  const p = `sqrt(${p2})`;
  const inSpace = {
    ...inPlane,
    'Pz pz Z z': z,
    'Pt pt Perp': pt,
    'Eta eta PseudoRapidity': eta,
    'Phi phi': phi,
    'Theta theta': `atan2(${pt}, ${z})`,
  };
  const [energy, mass] = [member('fE') ?? member('fT'), member('fM')];
  if (!energy && !mass) return { ...inSpace, 'Mag R r': p, 'Rho rho': pt };
  const m2 = mass ? `(${mass} * abs(${mass}))` : `(sq(${energy}) - ${p2})`;
  const e = energy ?? `sqrt(max(${p2} + ${m2}, 0))`;
  return {
    ...inSpace,
    P: p,
    'E e T Energy energy': e,
    'M Mag mass': mass ?? signedRoot(m2),
    'M2 Mag2': m2,
    'Mt mt': signedRoot(`sq(${e}) - sq(${z})`),
    Et: member('fEta') ? `${e} / cosh(${eta})` : `${pt} == 0 ? 0 : ${e} * ${pt} / ${p}`,
    Rapidity: `log((${e} + ${z}) / (${e} - ${z})) / 2`,
  };
}

/** The expression for a name such as `p4.Pt()`. `columnAt` gives the column whose branch has a full name. */
export function methodExpression(
  name: string,
  columnAt: (path: string) => string | undefined,
): string | undefined {
  const [, owner, method] = /^(.*)\.(\w+)\(\)$/.exec(name) ?? [];
  if (!method) return undefined;
  const within =
    (holders: string[]): Members =>
    (member) => {
      const column = holders.map((holder) => columnAt(`${owner}${holder}.${member}`)).find(Boolean);
      return column && quoteName(column);
    };
  const methods = { ...methodsOf(within(['', '.fP']), true), ...methodsOf(within(['.fCoordinates']), false) };
  return Object.entries(methods).find(([spellings]) => spellings.split(' ').includes(method))?.[1];
}
