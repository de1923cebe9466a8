export const FORMAT_ANSWERS = {};
