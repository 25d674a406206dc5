const place = document.getElementById("api");
const dark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("dark-mode", dark);
// Without a validator's address, Swagger UI sends the schema nowhere.
SwaggerUIBundle({ domNode: place, url: place.dataset.schema, validatorUrl: null, deepLinking: true, defaultModelsExpandDepth: 0 });
