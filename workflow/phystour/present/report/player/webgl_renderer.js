/** The table goes to the GPU once, as a texture. A frame then costs only its axes × 2 numbers. */
/** @import {Matrix, Points, Renderer, Shot, Style} from "player/types.js" */

const TEXTURE_WIDTH = 2048;
const [COLOUR, SQUARED_LENGTH] = [0, 1];

/** @param {number} texels For each row; a texel holds four axes. */
const vertexShader = (texels) => `#version 300 es
layout(location = ${COLOUR}) in vec4 colour;
layout(location = ${SQUARED_LENGTH}) in float squaredLength;
uniform highp sampler2D table;
uniform vec4 across[${texels}], up[${texels}];
uniform mat2 metric;
uniform float reach, limit, diameter;
out vec2 xy;
flat out vec4 ink;
flat out float size;
void main() {
  xy = vec2(0);
  for (int part = 0; part < ${texels}; part++) {
    int texel = gl_VertexID * ${texels} + part;
    vec4 values = texelFetch(table, ivec2(texel % ${TEXTURE_WIDTH}, texel / ${TEXTURE_WIDTH}), 0);
    xy += vec2(dot(values, across[part]), dot(values, up[part]));
  }
  ink = colour;
  size = diameter;
  if (limit >= 0.0) {
    // Fewer rows are seen in a slice, so they can be darker.
    ink.a = min(2.0 * ink.a, 1.0);
    if (squaredLength - dot(xy, metric * xy) > limit) {
      ink = vec4(0.54, 0.56, 0.6, 0.4);
      size = 1.0;
    }
  }
  gl_Position = vec4(xy / reach, 0, 1);
  gl_PointSize = ceil(size);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision mediump float;
flat in vec4 ink;
flat in float size;
out vec4 pixel;
void main() {
  float cover = size / 2.0 + 0.5 - ceil(size) * distance(gl_PointCoord, vec2(0.5));
  pixel = vec4(ink.rgb, ink.a * clamp(cover, 0.0, 1.0));
}`;

/**
 * Null without WebGL 2, or for a table too large for it.
 * @param {Points} points
 * @param {boolean} evenInSoftware An imitated GPU is slower than the canvas.
 */
export function webglRenderer(points, evenInSoftware) {
  const canvas = document.createElement("canvas");
  /** @type {WebGLContextAttributes} */
  const options = {
    alpha: false,
    antialias: false,
    depth: false,
    failIfMajorPerformanceCaveat: !evenInSoftware,
  };
  const gl = canvas.getContext("webgl2", options);
  if (!gl || (!evenInSoftware && isSoftware(gl))) return null;
  const texels = Math.ceil(points.width / 4);
  const height = Math.ceil((points.rows * texels) / TEXTURE_WIDTH);
  const program = height <= gl.getParameter(gl.MAX_TEXTURE_SIZE) && link(gl, vertexShader(texels));
  if (!program) return null;

  const padded = new Float32Array(4 * TEXTURE_WIDTH * height);
  for (let row = 0; row < points.rows; row++) {
    padded.set(
      points.values.subarray(row * points.width, (row + 1) * points.width),
      4 * texels * row,
    );
  }
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, TEXTURE_WIDTH, height, 0, gl.RGBA, gl.FLOAT, padded);
  return new WebglRenderer(canvas, gl, program, points.rows, texels);
}

/**
 * Chromium does not always admit the caveat.
 * @param {WebGL2RenderingContext} gl
 */
function isSoftware(gl) {
  const details = gl.getExtension("WEBGL_debug_renderer_info");
  return /swiftshader|llvmpipe|software|basic render/i.test(
    gl.getParameter(details?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
  );
}

/** @param {WebGL2RenderingContext} gl @param {string} vertexSource */
function link(gl, vertexSource) {
  const program = gl.createProgram();
  for (const [kind, source] of new Map([
    [gl.VERTEX_SHADER, vertexSource],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ])) {
    const shader = gl.createShader(kind);
    if (!shader) return null;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.transformFeedbackVaryings(program, ["xy"], gl.SEPARATE_ATTRIBS);
  gl.linkProgram(program);
  return gl.getProgramParameter(program, gl.LINK_STATUS) ? program : null;
}

/** @implements {Renderer} */
class WebglRenderer {
  kind = /** @type {const} */ ("webgl");
  /**
   * What each buffer holds now.
   * @type {Map<WebGLBuffer, ArrayBufferView>}
   */
  #uploaded = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} gl
   * @param {WebGLProgram} program
   * @param {number} rows
   * @param {number} texels
   */
  constructor(canvas, gl, program, rows, texels) {
    this.canvas = canvas;
    this.gl = gl;
    this.rows = rows;
    this.texels = texels;
    const names = ["across", "up", "metric", "reach", "limit", "diameter"];
    this.uniforms = Object.fromEntries(
      names.map((name) => [name, gl.getUniformLocation(program, name)]),
    );
    gl.useProgram(program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(1, 1, 1, 1);
    this.order = gl.createBuffer();
    this.positions = gl.createBuffer();
    this.colours = this.#attribute(COLOUR, 4, gl.UNSIGNED_BYTE);
    this.squaredLengths = this.#attribute(SQUARED_LENGTH, 1, gl.FLOAT);
  }

  /** @param {Shot} shot @param {Style} style @param {number} diameter */
  draw({ frame, reach, slice }, { colours, order }, diameter) {
    const { gl, uniforms } = this;
    this.#upload(gl.ARRAY_BUFFER, this.colours, colours);
    this.#upload(gl.ELEMENT_ARRAY_BUFFER, this.order, order);
    if (slice) {
      this.#upload(gl.ARRAY_BUFFER, this.squaredLengths, slice.squaredLengths);
      gl.uniformMatrix2fv(uniforms.metric, false, slice.metric.flat());
    }
    this.#aim(frame);
    gl.uniform1f(uniforms.limit, slice ? slice.limit : -1);
    gl.uniform1f(uniforms.reach, reach);
    gl.uniform1f(uniforms.diameter, diameter);
    gl.viewport(0, 0, this.canvas.width, this.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawElements(gl.POINTS, order.length, gl.UNSIGNED_INT, 0);
  }

  /**
   * Read back from the GPU, so that the pointer picks exactly what is drawn.
   * @param {Matrix} frame
   */
  project(frame) {
    const { gl } = this;
    const xy = new Float32Array(2 * this.rows);
    this.#aim(frame);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, this.positions);
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, xy.byteLength, gl.STREAM_COPY);
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArrays(gl.POINTS, 0, this.rows);
    gl.endTransformFeedback();
    gl.disable(gl.RASTERIZER_DISCARD);
    gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, xy);
    return xy;
  }

  /** @param {Matrix} frame */
  #aim(frame) {
    [this.uniforms.across, this.uniforms.up].forEach((uniform, side) => {
      this.gl.uniform4fv(
        uniform,
        Float32Array.from({ length: 4 * this.texels }, (_, axis) => frame[axis]?.[side] ?? 0),
      );
    });
  }

  /**
   * Of four bytes a row.
   * @param {number} location
   * @param {number} parts
   * @param {number} type
   */
  #attribute(location, parts, type) {
    const buffer = this.gl.createBuffer();
    this.#upload(this.gl.ARRAY_BUFFER, buffer, new Uint32Array(this.rows));
    this.gl.enableVertexAttribArray(location);
    this.gl.vertexAttribPointer(location, parts, type, true, 0, 0);
    return buffer;
  }

  /** @param {number} target @param {WebGLBuffer} buffer @param {ArrayBufferView} data */
  #upload(target, buffer, data) {
    if (this.#uploaded.get(buffer) === data) return;
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, data, this.gl.STATIC_DRAW);
    this.#uploaded.set(buffer, data);
  }
}
