# Scores views with one of R's packages, for index_speed.py.
#
#     Rscript index_peers.R INDEX ROWS FILE
#
# FILE holds doubles: each view's x, then its y. Prints each view's value, then the CPU seconds
# per evaluation.

explained <- function(x, y) {
  knots <- if (length(unique(x)) < 20) 3 else 10
  fit <- mgcv::gam(y ~ s(x, bs = "cr", k = knots))
  1 - var(residuals(fit)) / var(y)
}
information <- function(measure) {
  function(x, y) {
    minerva::mine_stat(x, y, alpha = 0.6, C = 15, est = "mic_e", measure = measure, norm = TRUE)
  }
}
peers <- list(
  splines = function(x, y) max(explained(x, y), explained(y, x)),
  dcor = function(x, y) sqrt(energy::dcor2d(x, y)),
  mic = information("mic"),
  tic = information("tic")
)

arguments <- commandArgs(trailingOnly = TRUE)
peer <- peers[[arguments[1]]]
rows <- as.integer(arguments[2])
numbers <- readBin(arguments[3], "double", file.size(arguments[3]) / 8)
views <- array(numbers, c(rows, 2, length(numbers) / (2 * rows)))

# Loading the package and compiling the function are not timed.
for (warming in 1:3) peer(views[1:100, 1, 1], views[1:100, 2, 1])
passes <- c()
while (sum(passes) < 1) {
  spent <- system.time(values <- apply(views, 3, function(view) peer(view[, 1], view[, 2])))
  passes <- c(passes, spent[["user.self"]] + spent[["sys.self"]])
}
cat(sprintf("%.17g", c(values, min(passes) / length(values))), sep = "\n")
