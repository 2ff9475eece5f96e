// The camera, which the user can turn, and the page's end of the worker that paints its view.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { element } from "./dom";
import type { Frame, Framing, Painted, Picture, Vector } from "./protocol";

const FIELD_OF_VIEW = 32;
const HALF_HEIGHT = Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));

export class Stage {
    /** What the camera was last set to. */
    framing: Framing | null = null;
    /** Until the user moves the camera, it widens its view as each picture asks. */
    private isMoved = false;
    private widening = 1;
    private needsRender = false;
    private isPainting = false;
    /** One that the painter has yet to get. */
    private picture: Picture | null = null;
    private readonly painter = new Worker("painter.js", { type: "module" });
    /** Turns the file's axes into those of three.js: forward to +X and up to +Y. */
    private readonly world = new THREE.Group();
    private readonly camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
    private readonly controls: OrbitControls;

    /** `onChange` hears when the same picture would now look different, and `onReady` when
     * another can be painted. */
    constructor(
        private readonly canvas: HTMLCanvasElement,
        onChange: () => void,
        onReady: () => void,
        onError: (error: Error) => void,
    ) {
        const offscreen = canvas.transferControlToOffscreen();
        this.painter.postMessage(offscreen, [offscreen]);
        this.painter.onerror = () =>
            onError(new Error("painter.js could not be downloaded or run"));
        this.painter.onmessage = ({ data }) => {
            if ("error" in data) {
                onError(new Error(data.error));
            } else {
                this.painted(data);
                onReady();
            }
        };
        this.controls = new OrbitControls(this.camera, canvas);
        this.controls.addEventListener("change", () => {
            this.needsRender = true;
            this.isMoved = true;
            onChange();
        });
        new ResizeObserver(() => {
            this.needsRender = true;
            onChange();
        }).observe(canvas);
    }

    /** Where the camera is, in the file's axes. */
    get eye(): Vector {
        return this.world.worldToLocal(this.camera.position.clone()).toArray();
    }

    frame(framing: Framing): void {
        const forward = new THREE.Vector3(...framing.forward).normalize();
        const up = new THREE.Vector3(...framing.up).projectOnPlane(forward).normalize();
        const axes = new THREE.Matrix4().makeBasis(forward, up, forward.clone().cross(up));
        this.world.setRotationFromMatrix(axes.transpose());
        this.world.updateMatrixWorld();

        const distance = framing.radius / HALF_HEIGHT;
        const tilt = THREE.MathUtils.clamp(Math.PI / 2 - framing.pitch, 1e-4, Math.PI - 1e-4);
        this.world.localToWorld(this.controls.target.set(...framing.center));
        this.camera.position.setFromSphericalCoords(distance, tilt, framing.yaw);
        this.camera.position.add(this.controls.target);
        this.camera.near = distance / 1000;
        this.camera.far = distance * 1000;
        this.camera.updateProjectionMatrix();
        this.controls.update();
        this.framing = framing;
        this.isMoved = false;
    }

    /** Turns the camera by angles, and multiplies its distance. */
    orbit(right: number, up: number, factor: number): void {
        const offset = this.camera.position.clone().sub(this.controls.target);
        const { radius, phi, theta } = new THREE.Spherical().setFromVector3(offset);
        const place = new THREE.Spherical(radius * factor, phi - up, theta + right).makeSafe();
        this.camera.position.setFromSpherical(place).add(this.controls.target);
        this.controls.update();
    }

    allowTurning(isAllowed: boolean): void {
        this.controls.enableRotate = isAllowed;
    }

    /** A far point that lies from `from` in a direction of the screen. */
    farToward(from: Vector, right: number, up: number): Vector {
        const start = this.world.localToWorld(new THREE.Vector3(...from));
        const way = new THREE.Vector3(right, up, 0).applyQuaternion(this.camera.quaternion);
        return this.world.worldToLocal(start.addScaledVector(way, this.camera.far)).toArray();
    }

    /** The point under the pointer in a plane, which faces the camera if `normal` is zero. */
    pointerOn({ clientX, clientY }: PointerEvent, point: Vector, normal: Vector): Vector | null {
        const { left, top, width, height } = this.canvas.getBoundingClientRect();
        const caster = new THREE.Raycaster();
        const at = new THREE.Vector2(
            (2 * (clientX - left)) / width - 1,
            1 - (2 * (clientY - top)) / height,
        );
        caster.setFromCamera(at, this.camera);
        const facing = normal.some(Boolean)
            ? new THREE.Vector3(...normal).transformDirection(this.world.matrixWorld)
            : this.camera.getWorldDirection(new THREE.Vector3());
        const through = this.world.localToWorld(new THREE.Vector3(...point));
        const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(facing, through);
        const hit = caster.ray.intersectPlane(plane, new THREE.Vector3());
        return hit && this.world.worldToLocal(hit).toArray();
    }

    show(picture: Picture): void {
        this.picture = picture;
        this.canvas.ariaBusy = "true";
        this.widening = this.isMoved ? this.widening : picture.widening;
        this.needsRender = true;
    }

    /** Sends the painter what has changed, unless it is busy. Returns whether a picture waits. */
    render(): boolean {
        const { camera, picture, canvas } = this;
        if (this.needsRender && !this.isPainting) {
            const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((n) =>
                Math.max(n, 1),
            );
            const ratio = Math.min(devicePixelRatio, 2);
            camera.aspect = width / height;
            camera.zoom = Math.min(camera.aspect, 1) / this.widening;
            camera.updateProjectionMatrix();
            camera.updateMatrixWorld();
            const frame: Frame = {
                picture,
                size: [Math.round(width * ratio), Math.round(height * ratio)],
                position: camera.position.toArray(),
                rotation: camera.quaternion.toArray(),
                projection: camera.projectionMatrix.toArray(),
                worldRotation: this.world.quaternion.toArray(),
                floorRadius: 2 * (this.framing?.radius ?? 1),
                pixel: (2 * HALF_HEIGHT) / (camera.zoom * height),
            };
            const arrays = picture ? [picture.bullets, picture.strokes] : [];
            this.painter.postMessage(frame, { transfer: arrays.map((array) => array.buffer) });
            this.picture = null;
            this.needsRender = false;
            this.isPainting = true;
        }
        return this.picture !== null;
    }

    private painted({ drawn, all, canDrawMore }: Painted): void {
        this.isPainting = false;
        this.needsRender ||= canDrawMore;
        this.canvas.ariaBusy = String(this.needsRender);
        element("sampled").textContent = drawn < all ? `(${drawn.toLocaleString("en")} drawn)` : "";
    }
}
