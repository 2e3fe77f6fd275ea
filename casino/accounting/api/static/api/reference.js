// The interactive reference. The key typed into it is kept only until the page is closed.

const reference = document.getElementById("reference");

globalThis.SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  tryItOutEnabled: false,
  validatorUrl: null,
});
