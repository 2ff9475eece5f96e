// Draws with three.js in a worker, so that not even a slow GPU or a software renderer can block
// typing. The first message is the canvas, and each later one a Frame, which it answers when drawn.
import * as THREE from "three";
import { type Frame, INSTANCE_BYTES, type Painted, STROKE_BYTES } from "./protocol";
import { bulletShader, strokeShader } from "./shaders";

/** After a frame of more milliseconds than SLOW it draws fewer bullets, and after a QUICK one more. */
const SLOW = 400;
const QUICK = 80;
const ALWAYS_DRAWN = 8192;

/** The size of a pixel at a distance of 1. */
const pixel = { value: 0 };

/** One instanced draw call, of records that hold float attributes and then a colour. */
class Batch {
    readonly mesh: THREE.Mesh<THREE.InstancedBufferGeometry>;
    private bytes = new Uint8Array(0);
    private buffers: THREE.InstancedInterleavedBuffer[] = [];

    constructor(
        shader: THREE.ShaderMaterialParameters,
        private readonly stride: number,
        private readonly sizes: Record<string, number>,
    ) {
        const material = new THREE.ShaderMaterial({
            ...shader,
            uniforms: { pixel },
            side: THREE.DoubleSide,
            forceSinglePass: true,
            transparent: true,
            depthTest: false,
            blending: THREE.CustomBlending,
            blendSrc: THREE.OneFactor,
        });
        this.mesh = new THREE.Mesh(new THREE.InstancedBufferGeometry(), material);
        this.mesh.frustumCulled = false;
        this.reserve(1024);
    }

    fill(records: Uint8Array): void {
        const count = records.length / this.stride;
        if (records.length > this.bytes.length) {
            this.reserve(2 * count);
        }
        this.bytes.set(records);
        for (const buffer of this.buffers) {
            buffer.clearUpdateRanges();
            buffer.addUpdateRange(0, Math.max(count, 1) * buffer.stride);
            buffer.needsUpdate = true;
        }
        this.mesh.geometry.instanceCount = count;
    }

    /** A buffer of three.js has one type and never grows, so there are two, and both are remade. */
    private reserve(capacity: number): void {
        this.bytes = new Uint8Array(capacity * this.stride);
        const floats = new Float32Array(this.bytes.buffer);
        this.buffers = [floats, this.bytes].map((array) =>
            new THREE.InstancedInterleavedBuffer(array, array.length / capacity).setUsage(
                THREE.StreamDrawUsage,
            ),
        );
        const geometry = new THREE.InstancedBufferGeometry();
        geometry.setIndex([0, 1, 2, 0, 2, 3]);
        const corners = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0];
        geometry.setAttribute("position", new THREE.Float32BufferAttribute(corners, 3));
        let offset = 0;
        for (const [name, size] of Object.entries(this.sizes)) {
            geometry.setAttribute(
                name,
                new THREE.InterleavedBufferAttribute(this.buffers[0], size, offset),
            );
            offset += size;
        }
        geometry.setAttribute(
            "tint",
            new THREE.InterleavedBufferAttribute(this.buffers[1], 4, 4 * offset, true),
        );
        this.mesh.geometry.dispose();
        this.mesh.geometry = geometry;
    }
}

const bullets = new Batch(bulletShader, INSTANCE_BYTES, {
    row0: 4,
    row1: 4,
    row2: 4,
});
const strokes = new Batch(strokeShader, STROKE_BYTES, {
    head: 3,
    tail: 3,
    style: 2,
});
const floor = new THREE.PolarGridHelper(1, 12, 6, 128, 0x1a2142, 0x141a34);

const world = new THREE.Group().add(strokes.mesh, bullets.mesh);
const scene = new THREE.Scene().add(floor, world);
const camera = new THREE.Camera();
bullets.mesh.renderOrder = 1;

let renderer: THREE.WebGLRenderer | undefined;
let instances: Uint8Array = new Uint8Array(0);
let mostDrawn = ALWAYS_DRAWN;

/** `count` of the instances. A prime stride keeps them out of step with any pattern's symmetry. */
function sample(count: number): Uint8Array {
    const all = instances.length / INSTANCE_BYTES;
    const picked = new Uint8Array(count * INSTANCE_BYTES);
    for (let i = 0; i < count; i++) {
        const start = ((i * 2654435761) % all) * INSTANCE_BYTES;
        picked.set(instances.subarray(start, start + INSTANCE_BYTES), i * INSTANCE_BYTES);
    }
    return picked;
}

function paint(renderer: THREE.WebGLRenderer, frame: Frame): Painted {
    const started = performance.now();
    instances = frame.picture?.bullets ?? instances;
    const all = instances.length / INSTANCE_BYTES;
    const drawn = Math.min(all, mostDrawn);
    bullets.fill(drawn < all ? sample(drawn) : instances);
    if (frame.picture) {
        strokes.fill(frame.picture.strokes);
    }
    const [width, height] = frame.size;
    if (renderer.domElement.width !== width || renderer.domElement.height !== height) {
        renderer.setSize(width, height, false);
    }
    world.quaternion.fromArray(frame.worldRotation);
    floor.scale.setScalar(frame.floorRadius);
    camera.position.fromArray(frame.position);
    camera.quaternion.fromArray(frame.rotation);
    camera.projectionMatrix.fromArray(frame.projection);
    pixel.value = frame.pixel;
    renderer.render(scene, camera);

    // Reading a pixel waits until the frame has been drawn.
    const gl = renderer.getContext();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    const spent = performance.now() - started;
    if (spent > SLOW) {
        mostDrawn = Math.max(Math.floor(drawn / 2), ALWAYS_DRAWN);
    } else if (spent < QUICK && drawn < all) {
        mostDrawn *= 2;
    }
    return { drawn, all, canDrawMore: drawn < all && mostDrawn > drawn };
}

addEventListener("message", ({ data }: MessageEvent) => {
    try {
        if (data instanceof OffscreenCanvas) {
            renderer = new THREE.WebGLRenderer({ canvas: data });
            renderer.setClearColor(0x070914);
        } else if (renderer) {
            postMessage(paint(renderer, data));
        }
    } catch (error) {
        postMessage({ error: `the playground needs WebGL 2 (${(error as Error).message})` });
    }
});
