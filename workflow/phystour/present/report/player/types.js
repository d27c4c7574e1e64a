/** What the modules pass to each other. The payload is written by report/player_data.py. */

/** @typedef {number[][]} Matrix Rows of numbers. A frame or a plane is axes × 2. */
/** @typedef {Float32Array | Float64Array} Floats */

/** @typedef {{name: string, label?: string | null}} Named */
/** @typedef {Named & {unit: string | null, values: Floats}} NumberColumn */
/** @typedef {Named & {names: string[], codes: Int32Array}} TextColumn A gap is −1. */
/** @typedef {NumberColumn | TextColumn} Column */
/**
 * @typedef {NumberColumn & {log: boolean, cut: {start: number, period: number} | null}} Coordinate
 */

/**
 * @typedef {object} Tour A frame is space × plane.
 * @property {string} name
 * @property {string} title
 * @property {string} about What a reader sees in it.
 * @property {boolean} endsOnView
 * @property {Matrix} space Axes × d.
 * @property {Matrix[]} planes Each d × 2 and orthonormal.
 * @property {number | null} slice The thickness, in the units of the space.
 * @property {string | null} score The index of the view at its end, as the report gives it.
 * @property {Float32Array} indexValues At even steps along the path.
 */

/** @typedef {{name: string, title: string, frame: Matrix, row: number | null}} View */
/**
 * @typedef {{groups: string[], points: string, accent: string, muted: string, ink: string}} Palette
 */

/**
 * @typedef {object} Payload
 * @property {Int32Array} rowNumbers In the input, from 1.
 * @property {number} ofRows How many the table has.
 * @property {Floats} weights
 * @property {Uint8Array} opacity
 * @property {Coordinate[]} coordinates
 * @property {Column[]} labels
 * @property {TextColumn[]} groupings The user's groups, then the clusters.
 * @property {{centre: Float64Array, scale: Float64Array} | null} unitRows
 * @property {Float64Array} centre
 * @property {Matrix} toColumns Coordinates × axes.
 * @property {string[]} axes The user's columns, or else principal components.
 * @property {string[]} axisLabels What a reader sees of them.
 * @property {boolean} reduced
 * @property {Tour[]} tours
 * @property {View[]} views
 * @property {Float32Array[]} embeddings
 * @property {Int32Array} edges
 * @property {Palette} palette
 */

/** @typedef {{values: Float32Array, rows: number, width: number}} Points Row after row. */

/**
 * @typedef {object} Style
 * @property {Uint8Array} colours RGBA for each row.
 * @property {Uint32Array} order The rows to draw, the topmost last.
 */

/**
 * @typedef {object} Slice A row is inside if its squared length, less xy·metric·xy, is in the
 *   limit.
 * @property {Float32Array} squaredLengths
 * @property {Matrix} metric
 * @property {number} limit
 */

/**
 * @typedef {{frame: Matrix, reach: number, slice: Slice | null}} Shot The square ±reach is shown.
 */

/**
 * @typedef {object} Renderer
 * @property {"webgl" | "canvas"} kind
 * @property {HTMLCanvasElement} canvas
 * @property {(shot: Shot, style: Style, diameter: number) => void} draw
 * @property {(frame: Matrix) => Float32Array} project x and y of each row.
 */

export {};
