import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { OwnGame } from "../debugger/OwnGame";
import { mindSwitch, pageOf } from "../games";
import type { Problem } from "../generated/core";
import { Lab } from "../lab/Lab";
import { Home } from "./Home";
import { Live, useLive } from "./live";
import { MatchScreen, roleIn } from "./MatchScreen";
import { ProblemCard } from "./ProblemList";
import { folderValues } from "./remembered";
import { Switch } from "./Switch";
import { settings } from "./settings";
import type { Studio } from "./studio";
import "./shell.css";

const NOTICE_MILLISECONDS = 4000;

const address = new Live(location.hash);
addEventListener("hashchange", () => address.set(location.hash));

export function App({ studio }: { studio: Studio }): JSX.Element {
  const route = useLive(address);
  const connection = useLive(studio.connection);
  const isRefused = useLive(studio.isRefused);
  const home = useLive(studio.home);
  const unsaved = useLive(folderValues.problem);
  const [dismissed, setDismissed] = useState<Problem | null>(null);
  const [, activity, name] = /^#\/(play|watch|replay)\/(.+)$/.exec(route) ?? [];
  const subject = name && new URLSearchParams(`name=${name}`).get("name");
  const inMatch = (activity === "play" || activity === "watch" || activity === "replay") && subject;
  const isRecording = activity === "replay" && !!subject && subject.endsWith(".recording");
  const live = route === "#/live" ? home?.broadcast : null;
  const liveRole = roleIn(useLive(studio.match));
  const quizzed = home?.games.find((game) => route === `#/guess/${game.name}`);
  const Quiz = quizzed && pageOf(quizzed.name).Quiz;
  return (
    <>
      <header class="top">
        <a class="brand" href="#/">
          <svg viewBox="0 0 32 32" aria-hidden="true">
            <path fill="var(--accent)" d="M3 3l9 7h8l9-7-1 15-12 12L4 18z" />
            <path fill="var(--ground)" d="M8 15l6 3-5 1zm16 0l-6 3 5 1z" />
          </svg>
          Cunning
        </a>
        <a class="button" href="#/lab">
          Lab
        </a>
        {home?.hasOwnGame && (
          <a class="button" href="#/attach">
            Your game
          </a>
        )}
        {home?.broadcast && (
          <a class="button" href="#/live">
            Live match
          </a>
        )}
        {inMatch && (
          <span class="crumb">
            {activity} <b>{subject}</b>
          </span>
        )}
        <span class="spacer" />
        <Switch setting={settings.sound} label="Sound" />
        <Switch setting={settings.music} label="Music" />
        <Switch setting={settings.highDetail} label="High detail" />
        {inMatch && !isRecording && <Switch setting={mindSwitch(activity, subject)} label="Mind" />}
        {live && <Switch setting={mindSwitch(liveRole, live.name)} label="Mind" />}
      </header>
      {isRefused ? (
        <main class="stopped">
          <h1>This page needs the studio's address</h1>
          <p>
            Open the address that <code>cunning studio</code> printed, in any tab of this browser.
            <br />
            It holds a token that keeps other users of this machine out. This page will then go on by itself.
          </p>
        </main>
      ) : home && connection === 0 ? (
        <main class="stopped">
          <h1>The studio has stopped</h1>
          <p>
            Run <code>cunning studio</code> again, and this page will find it.
          </p>
        </main>
      ) : home && isRecording ? (
        <OwnGame key={`${connection}${route}`} studio={studio} recording={subject} />
      ) : home && inMatch ? (
        <MatchScreen key={`${connection}${route}`} studio={studio} activity={activity} subject={subject} />
      ) : live ? (
        <MatchScreen key={`${connection}${route}`} studio={studio} activity="live" subject={live.name} />
      ) : home && route === "#/attach" ? (
        <OwnGame key={connection} studio={studio} />
      ) : Quiz ? (
        <Quiz key={connection} studio={studio} />
      ) : home && route === "#/lab" ? (
        <Lab studio={studio} home={home} />
      ) : (
        home && <Home home={home} />
      )}
      {unsaved && unsaved !== dismissed && (
        <div class="problems" role="alert">
          <ProblemCard problem={unsaved} dismiss={() => setDismissed(unsaved)} />
        </div>
      )}
      <Toast studio={studio} />
    </>
  );
}

function Toast({ studio }: { studio: Studio }): JSX.Element {
  const notice = useLive(studio.notice);
  const [expired, setExpired] = useState(notice);
  useEffect(() => {
    const timer = setTimeout(() => setExpired(notice), NOTICE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="toast" role="status" hidden={!notice || notice === expired}>
      {notice?.text} {notice?.link && <a href={notice.link}>Open</a>}
    </div>
  );
}

// A clicked button would keep the focus, and the next jump on the space bar would press it again.
addEventListener("click", (event) => {
  if (event.detail > 0 && event.target instanceof Element) event.target.closest<HTMLElement>("button, summary")?.blur();
});
