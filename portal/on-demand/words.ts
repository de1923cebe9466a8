import { preferences } from "../preferences.ts";
import { CATALOGUE_EN } from "../text/catalogue-en.ts";
import { CATALOGUE_PT_BR } from "../text/catalogue-pt-br.ts";
import { SETUP_EN } from "../text/setup-en.ts";
import { SETUP_PT_BR } from "../text/setup-pt-br.ts";

const WORDS = {
  en: { catalogue: CATALOGUE_EN, setup: SETUP_EN },
  "pt-BR": { catalogue: CATALOGUE_PT_BR, setup: SETUP_PT_BR },
};

/** Words that only parts loaded on demand use. They come with those parts, and so add nothing to the first load. */
export const words = (): (typeof WORDS)["en"] => WORDS[preferences.language];
