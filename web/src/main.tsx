import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import "./styles/index.css";
import { cache } from "./api/queries";
import { App } from "./app/App";
import { restoreTheme } from "./app/theme";

restoreTheme();
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
);
