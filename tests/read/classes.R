# Writes classes.rda: Rscript classes.R
sources <- data.frame(mass = c(1.5, 2.25, 0.5, 4.75), row.names = c("a", "b", "c", "d"))
sources$scaled <- scale(c(3, 1, 4, 1.5))
sources$day <- as.Date("2024-01-01") + c(NA, 4, 9, 30)
sources$time <- as.POSIXct("2024-01-01 12:00:00", tz = "UTC") + c(NA, 1.5, 900, 5000)
sources$source_id <- bit64::as.integer64("5853498713190525696") + c(NA, 1L, 8L, 5L)
sources$count <- bit64::as.integer64(c(7, 3, 9, 4))
double <- function(x) 2 * x
save(double, sources, file = "classes.rda")
