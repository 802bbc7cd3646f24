# The R end of process.py: it evaluates calls from Python until the connection closes.
local({
  VALUES <- 0; TEXT <- 1; FAILURE <- 2; WANTS_TRAIN <- 3; FILES <- 4
  connection <- socketConnection(
    "127.0.0.1", as.integer(Sys.getenv("CPSVAL_PORT")),
    blocking = TRUE, open = "a+b", timeout = 2e6, options = "no-delay"
  )
  writeBin(charToRaw(Sys.getenv("CPSVAL_TOKEN")), connection)
  bridge <- environment()
  scripts <- list(); current <- NULL; fitted <- NULL; a <- NULL
  sourced <- character(); files_told <- 0; calls <- NULL

  # A request is a call, as text, and the arrays of doubles to which it refers as a[[1]], a[[2]], ...
  receive <- function() {
    header <- readBin(connection, "integer", 2L)
    if (length(header) < 2L) quit(save = "no")
    sizes <- readBin(connection, "integer", header[2L])
    text <- rawToChar(readBin(connection, "raw", header[1L]))
    arrays <- vector("list", length(sizes))
    for (i in seq_along(sizes)) arrays[[i]] <- readBin(connection, "double", sizes[i])
    a <<- arrays
    Encoding(text) <- "UTF-8"
    eval(str2lang(text), bridge)
  }

  send <- function(kind, values = NULL, shape = NULL) {
    writeBin(c(kind, length(shape), length(values), shape, values, use.names = FALSE), connection)
  }

  send_text <- function(kind, text) {
    send(kind, as.integer(charToRaw(enc2utf8(paste(text, collapse = "\n")))))
  }

  reply <- function(value) {
    if (length(sourced) + length(loadedNamespaces()) != files_told) {
      files_told <<- length(sourced) + length(loadedNamespaces())
      send_text(FILES, c(sourced, file.path(find.package(loadedNamespaces(), quiet = TRUE), "DESCRIPTION")))
    }
    if (is.character(value)) send_text(TEXT, value) else send(VALUES, as.double(value), dim(value))
  }

  covariates <- function(values, rows) {
    columns <- length(values) %/% rows
    attributes(values) <- list(dim = c(rows, columns), dimnames = list(NULL, sprintf("x%d", seq_len(columns))))
    values
  }

  as_json <- function(x) {
    if (is.null(x)) return("null")
    quoted <- function(text) encodeString(as.character(text), quote = '"')
    parts <- if (is.list(x)) vapply(x, as_json, "") else if (is.logical(x)) tolower(x) else quoted(x)
    if (is.null(names(x))) return(paste0("[", paste(parts, collapse = ","), "]"))
    paste0("{", paste0(quoted(names(x)), ":", parts, collapse = ","), "}")
  }

  enter <- function(key) {
    if (!identical(current, scripts[[key]]$own)) {
      current <<- scripts[[key]]$own
      if (dir.exists(scripts[[key]]$folder)) setwd(scripts[[key]]$folder)
    }
  }

  load_script <- function(key, path, bytes) {
    # Each script has an environment of its own, which also takes what it sources.
    around <- new.env(parent = globalenv())
    own <- new.env(parent = around)
    around$source <- function(file, local = own, ...) {
      if (is.character(file)) sourced <<- union(sourced, normalizePath(file, mustWork = FALSE))
      base::source(file, local = if (isTRUE(local)) parent.frame() else if (isFALSE(local)) own else local, ...)
    }
    scripts[[key]] <<- list(own = own, folder = dirname(path))
    enter(key)
    text <- rawToChar(as.raw(bytes))
    Encoding(text) <- "UTF-8"
    lines <- strsplit(text, "\n", fixed = TRUE)[[1L]]
    eval(parse(text = lines, srcfile = srcfilecopy(basename(path), lines), keep.source = TRUE), own)
    stated <- mget(c("claims", "breaks", "needs", "asymptotic"), own, ifnotfound = list(NULL))
    as_json(c(Filter(Negate(is.function), stated), list(functions = as.character(utils::lsf.str(own)))))
  }

  fetch_train <- function() {
    send(WANTS_TRAIN)
    receive()
  }

  # R evaluates `train` only if the method uses it, so only then is it drawn and sent.
  run_fit <- function(key, seed, rows, calibration, ...) {
    list(rows, calibration, ...)  # before `train` can replace the arrays
    enter(key)
    fitted <<- NULL
    set.seed(seed)
    fit <- current$fit
    fitted <<- fit(if (is.null(rows)) fetch_train() else rows, calibration, ...)
    NULL
  }

  as_numbers <- function(name, value) {
    if (name == "groups" && !is.numeric(value)) return(as.integer(as.factor(value)))
    if (is.list(value) && length(unique(lengths(value))) == 1L) value <- do.call(cbind, value)
    if (!is.numeric(value) && !is.logical(value)) {
      stop(name, " returned ", class(value)[1L], ", not numbers", call. = FALSE)
    }
    value
  }

  run_output <- function(name, seed, ...) {
    list(...)  # before a late use of `train` can replace the arrays
    set.seed(seed)
    output <- current[[name]]
    as_numbers(name, output(fitted, ...))
  }

  run_bounds <- function(name, seed, X, confidences) {
    force(confidences)
    bounds <- matrix(0, nrow(X), length(confidences))
    set.seed(seed)
    output <- current[[name]]
    for (i in seq_along(confidences)) {
      value <- output(fitted, X, confidences[i])
      if (!is.numeric(value)) value <- as_numbers(name, value)
      if (length(value) != nrow(X)) return(as.double(value))  # Python says what is wrong with its shape
      bounds[, i] <- value
    }
    bounds
  }

  # The first line is R's message; the others are the calls in the user's files that led to it.
  describe <- function(error) {
    places <- Filter(Negate(is.null), lapply(calls, attr, "srcref"))
    where <- vapply(places, function(at) sprintf("%s, line %d", basename(attr(at, "srcfile")$filename), at[1L]), "")
    code <- vapply(places, function(at) as.character(at)[1L], "")
    last <- if (length(where)) sprintf(" (%s)", where[length(where)])
    c(paste0(gsub("\\s*\n\\s*", " ", conditionMessage(error)), last), sprintf("  %s: %s", where, code))
  }

  repeat tryCatch(
    withCallingHandlers(repeat { value <- receive(); reply(value) }, error = function(error) calls <<- sys.calls()),
    error = function(error) {
      send_text(FAILURE, describe(error))
      calls <<- NULL
    }
  )
})
