/** True in the report's build, where views are only read: they have no controls, and nothing in them scrolls. */
export const IN_REPORT = import.meta.env.MODE === 'report';

/** Advice on what to click, which the report leaves out. */
export const tip = (text: string): string => (IN_REPORT ? '' : text);
