// What the page and its workers tell each other.

export const STEPS_A_SECOND = 60;
export const LONGEST_SCENE = 30;
/** The library's limit on any number. */
export const LARGEST = 1e9;
export const INSTANCE_BYTES = 52;
export const STROKE_BYTES = 36;

export type Vector = [number, number, number];

/** A mesh or a BulletML file, and its path. */
export type Asset = [string, Blob];

/** Who moves the player. */
export type Driver = "file" | "user" | "ghost";

export interface Source {
    text: string;
    assets: Asset[];
    /** Parameters that the user has changed. */
    settings: Map<string, number>;
}

export interface Mistake {
    line: number;
    /** From 1, in characters. */
    column: number;
    message: string;
}

export interface Parameter {
    name: string;
    value: number;
    /** Its value in the file. */
    usual: number;
    low: number;
    high: number;
}

/** A camera that orbits `center`, as `framing` in src/preview describes it. */
export interface Framing {
    forward: Vector;
    up: Vector;
    center: Vector;
    radius: number;
    yaw: number;
    pitch: number;
    /** Whether the file's `preview` gives the radius. */
    isGiven: boolean;
}

/** What is known of a file that plays. See `outline` in wasm/studio.h. */
export interface Outline {
    length: number;
    moment: number;
    view: Framing;
    playerSpeed: number;
    normal: Vector;
    hasBounds: boolean;
    maxBullets: number;
    isLimited: boolean;
    largestPattern: { name: string; bullets: number };
    refusal: string | null;
    parameters: Parameter[];
    /** The paths that the file names. */
    assets: string[];
    warnings: Mistake[];
}

/** `playsOn` tells whether the worker still has the previous file. */
export type Opened = { outline: Outline } | { mistake: Mistake; playsOn: boolean };

/** What the page wants drawn. */
export interface Moment {
    time: number;
    eye: Vector;
    debug: boolean;
    /** Where the user sends the player on the way to that time. */
    steering: { goal: Vector; speed: number } | null;
}

export interface Picture {
    /** Short of the time that was asked for if the worker has yet to catch up. */
    time: number;
    bullets: Uint8Array;
    strokes: Uint8Array;
    /** How many bullets are in play. Those that are drawn include any that are fading out. */
    alive: number;
    hits: number;
    grazes: number;
    widening: number;
    player: Vector;
    refusal: string | null;
}

/** What the painter needs. All but `size` and `picture` describe things in three.js's axes. */
export interface Frame {
    /** Null if only the camera has changed. */
    picture: Picture | null;
    size: [number, number];
    position: number[];
    rotation: number[];
    projection: number[];
    worldRotation: number[];
    floorRadius: number;
    /** The size of a pixel at a distance of 1. */
    pixel: number;
}

/** How many bullets a frame had, and how many of them there was time to draw. */
export interface Painted {
    all: number;
    drawn: number;
    canDrawMore: boolean;
}

/** See `dodge_report` in src/preview. */
export interface Verdict {
    isOver: boolean;
    isFound: boolean;
    lasted: number;
    progress: number;
    narrowest: number;
    narrowestAt: number;
    waypoints: Uint8Array;
    clearances: Float32Array;
}

export function isBulletml(text: string): boolean {
    return /^\s*<(?!<)/.test(text);
}
