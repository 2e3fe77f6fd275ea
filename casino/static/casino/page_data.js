/** What the page's template wrote with `json_script`. */
export const pageData = (id) => JSON.parse(document.getElementById(id).textContent);
