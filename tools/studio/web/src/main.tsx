import { render } from "preact";
import { App } from "./shell/App";
import { Studio } from "./shell/studio";
import "./shell/theme.css";

render(<App studio={new Studio()} />, document.body);
