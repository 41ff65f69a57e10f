export interface Note {
  /** An oscillator's shape, or noise through a band filter. */
  wave: OscillatorType | "noise";
  /** In hertz; it slides to `to`. */
  from: number;
  to?: number;
  seconds: number;
  gain: number;
  /** Seconds from the time that it is played at. */
  delay?: number;
  /** From -1, on the left, to 1. */
  pan?: number;
}

interface Speaker {
  context: AudioContext;
  output: AudioNode;
  noise: AudioBuffer;
}

let speaker: Speaker | null = null;
let isHushed = false;

/** Whatever `act` plays is not heard. */
export function hushed(act: () => void): void {
  isHushed = true;
  act();
  isHushed = false;
}

/** Null until the user has touched the page, since browsers allow no sound before that. */
function openSpeaker(): Speaker | null {
  if (speaker || !navigator.userActivation.hasBeenActive) return speaker;
  const context = new AudioContext();
  const output = new DynamicsCompressorNode(context);
  output.connect(new GainNode(context, { gain: 0.6 })).connect(context.destination);
  const noise = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
    0,
  );
  speaker = { context, output, noise };
  return speaker;
}

/** The clock that `play` takes its times from, in seconds. */
export function audioTime(): number {
  return openSpeaker()?.context.currentTime ?? 0;
}

export function play(notes: Note[], at = audioTime()): void {
  const open = openSpeaker();
  if (!open || isHushed) return;
  const { context, output, noise } = open;
  for (const { wave, from, to = from, seconds, gain, delay = 0, pan = 0 } of notes) {
    const [start, end] = [at + delay, at + delay + seconds];
    const source =
      wave === "noise"
        ? new AudioBufferSourceNode(context, { buffer: noise, loop: true })
        : new OscillatorNode(context, { type: wave });
    const pitched = source instanceof OscillatorNode ? source : new BiquadFilterNode(context, { type: "bandpass" });
    if (pitched !== source) source.connect(pitched);
    pitched.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(gain, start + 0.004);
    envelope.gain.exponentialRampToValueAtTime(0.002, end);
    pitched.connect(envelope).connect(new StereoPannerNode(context, { pan })).connect(output);
    source.start(start);
    source.stop(end);
  }
}
