// Node.js runs the app's TypeScript as it is, but does not add the extension to an import as the bundler does.
import { registerHooks } from "node:module";

registerHooks({
  resolve(specifier, context, next) {
    const isOwn = specifier.startsWith(".") && context.parentURL?.includes("/web/src/");
    return next(isOwn ? `${specifier}.ts` : specifier, context);
  },
});
