-- v5.4.0
CREATE TABLE `t` (
  `first` date DEFAULT NULL,
  `second` date DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
