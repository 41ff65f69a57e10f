import type { JSX } from "preact";
import { genes } from "./palette";

const gene = genes("dusk");

const SCENERY = (
  <svg class="backdrop" viewBox="0 0 1000 700" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
    <linearGradient id="trainer-sky" x2="0" y2="1">
      <stop stop-color="#23205c" />
      <stop offset=".55" stop-color="#8f55a8" />
      <stop offset="1" stop-color="#ffb07c" />
    </linearGradient>
    <linearGradient id="trainer-turf" x2="0" y2="1">
      <stop stop-color="#4aa882" />
      <stop offset="1" stop-color="#1b5560" />
    </linearGradient>
    <rect width="1000" height="330" fill="url(#trainer-sky)" />
    {Array.from({ length: 50 }, () => (
      <circle cx={gene() * 1000} cy={gene() * 190} r={0.6 + gene() * 1.3} fill="#fffb" />
    ))}
    <circle cx="470" cy="285" r="70" fill="#ffe2a8" />
    <path d="M0 260L90 190L190 262L290 214L420 300H540L650 206L730 250L840 170L1000 270V340H0Z" fill="#6a4794" />
    <path d="M0 300Q130 250 280 300T600 304T1000 284V350H0Z" fill="#3b4d80" />
    {Array.from({ length: 34 }, (_, index) => (
      <path
        transform={`translate(${index * 30 + gene() * 20} 334) scale(${(0.35 + gene() * 0.5) * (0.5 + Math.abs(index - 16) / 14)})`}
        d="M-22 0L-8-26H-15L0-60L15-26H8L22 0Z"
        fill="#25506a"
      />
    ))}
    <rect y="328" width="1000" height="372" fill="url(#trainer-turf)" />
    <g fill="none" stroke="#ffffff38" stroke-width="4">
      <ellipse cx="500" cy="510" rx="470" ry="152" fill="#ffffff0e" />
      <ellipse cx="500" cy="510" rx="96" ry="32" />
      <path d="M330 368L700 648" />
    </g>
    {Array.from({ length: 40 }, () => (
      <path
        transform={`translate(${gene() * 1000} ${350 + gene() * 350})`}
        d="M-7 0L-9-9L-3-3L0-13L3-3L9-9L7 0Z"
        fill="#14484e55"
      />
    ))}
  </svg>
);

export function Backdrop(): JSX.Element {
  return SCENERY;
}
