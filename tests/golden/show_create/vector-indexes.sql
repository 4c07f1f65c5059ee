-- v5.4.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  KEY `near` (`v`),
  KEY `far` (`v`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.4.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  VECTOR INDEX `near`((VEC_COSINE_DISTANCE(`v`))),
  VECTOR INDEX `far`((VEC_L2_DISTANCE(`v`)))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
