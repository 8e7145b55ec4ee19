/** One worker of the library's pool. Its first message brings the port on which a job calls it. */
import { serve } from "@ockham/compare/serve";

addEventListener("message", ({ ports: [port] }) => serve(port), { once: true });
