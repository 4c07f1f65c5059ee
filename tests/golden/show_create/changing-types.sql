-- v5.4.0
CREATE TABLE `t` (
  `b` smallint(6) DEFAULT NULL,
  `j` null DEFAULT NULL,
  `k`  DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.4.0
CREATE TABLE `t` (
  `b` smallint(6) DEFAULT NULL,
  `j` binary(0) DEFAULT NULL,
  `k`  DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.3.0
CREATE TABLE `t` (
  `b` smallint(6) DEFAULT NULL,
  `j` binary(0) DEFAULT NULL,
  `k` vector(3) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.5.0
CREATE TABLE `t` (
  `b` smallint DEFAULT NULL,
  `j` binary(0) DEFAULT NULL,
  `k` vector(3) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
