// The engine's variants and limits by code, which the page carries as JSON.

import { pageData } from "../../casino/page_data.js";

export const VARIANTS = pageData("variants");
export const LIMITS = pageData("limits");
