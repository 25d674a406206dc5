const place = document.getElementById("api");
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followScheme);
followScheme();
// Without a validator's address, Swagger UI sends the schema nowhere.
SwaggerUIBundle({ domNode: place, url: place.dataset.schema, validatorUrl: null, deepLinking: true, defaultModelsExpandDepth: 0 });
