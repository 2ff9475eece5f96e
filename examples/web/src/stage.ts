// Draws the player's pictures with three.js, under a camera that the user can turn.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { INSTANCE_BYTES, type Outline, type Picture, STROKE_BYTES, type Vector } from "./player";
import { bulletShader, strokeShader } from "./shaders";

const FIELD_OF_VIEW = 32;
const HALF_HEIGHT = Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));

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

export class Stage {
    private readonly renderer: THREE.WebGLRenderer;
    private readonly scene = new THREE.Scene();
    /** Turns the file's axes into those of three.js: forward to +X and up to +Y. */
    private readonly world = new THREE.Group();
    private readonly camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
    private readonly controls: OrbitControls;
    private readonly bullets = new Batch(bulletShader, INSTANCE_BYTES, {
        row0: 4,
        row1: 4,
        row2: 4,
    });
    private readonly strokes = new Batch(strokeShader, STROKE_BYTES, {
        head: 3,
        tail: 3,
        style: 2,
    });
    private readonly floor = new THREE.PolarGridHelper(1, 12, 6, 128, 0x1a2142, 0x141a34);

    /** `onChange` hears when the same picture would now look different. */
    constructor(canvas: HTMLCanvasElement, onChange: () => void) {
        this.renderer = new THREE.WebGLRenderer({ canvas });
        this.renderer.setClearColor(0x070914);
        this.controls = new OrbitControls(this.camera, canvas);
        this.controls.addEventListener("change", onChange);
        this.bullets.mesh.renderOrder = 1;
        this.scene.add(this.floor, this.world.add(this.strokes.mesh, this.bullets.mesh));
        new ResizeObserver(() => {
            this.resize(canvas.clientWidth, Math.max(canvas.clientHeight, 1));
            onChange();
        }).observe(canvas);
    }

    /** Where the camera is, in the file's axes. */
    get eye(): Vector {
        return this.world.worldToLocal(this.camera.position.clone()).toArray();
    }

    frame(outline: Outline): void {
        const forward = new THREE.Vector3(...outline.forward).normalize();
        const up = new THREE.Vector3(...outline.up).projectOnPlane(forward).normalize();
        const axes = new THREE.Matrix4().makeBasis(forward, up, forward.clone().cross(up));
        this.world.setRotationFromMatrix(axes.transpose());
        this.world.updateMatrixWorld();
        this.floor.scale.setScalar(2 * outline.radius);

        const distance = outline.radius / HALF_HEIGHT;
        const tilt = Math.max(Math.PI / 2 - outline.pitch, 1e-4);
        this.world.localToWorld(this.controls.target.set(...outline.center));
        this.camera.position.setFromSphericalCoords(distance, tilt, outline.yaw);
        this.camera.position.add(this.controls.target);
        this.camera.near = distance / 1000;
        this.camera.far = distance * 1000;
        this.camera.updateProjectionMatrix();
        this.controls.update();
    }

    draw(picture: Picture): void {
        this.bullets.fill(picture.bullets);
        this.strokes.fill(picture.strokes);
        this.renderer.render(this.scene, this.camera);
    }

    private resize(width: number, height: number): void {
        this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
        this.renderer.setSize(width, height, false);
        this.camera.aspect = width / height;
        this.camera.zoom = Math.min(this.camera.aspect, 1);
        this.camera.updateProjectionMatrix();
        pixel.value = (2 * HALF_HEIGHT) / (this.camera.zoom * height);
    }
}
