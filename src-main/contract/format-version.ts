/** Of sessions, analysis files and models alike. Each rise needs a step in `formats/migrations`. */
export const FORMAT_VERSION = 2;
