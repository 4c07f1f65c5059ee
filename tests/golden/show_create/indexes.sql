-- v5.4.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  UNIQUE KEY `some` (`a`(4)) /*!80000 INVISIBLE */ COMMENT 'c',
  KEY `hypo` (`a`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v7.2.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  UNIQUE KEY `some` (`a`(4)) /*!80000 INVISIBLE */ COMMENT 'c',
  KEY `hypo` (`a`) /* HYPO INDEX */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.3.0
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  UNIQUE KEY `some` (`a`(4)) /*!80000 INVISIBLE */ COMMENT 'c' /*T![global_index] GLOBAL */,
  KEY `hypo` (`a`) /* HYPO INDEX */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- master
CREATE TABLE `t` (
  `a` varchar(10) DEFAULT NULL,
  `v` json DEFAULT NULL,
  UNIQUE KEY `some` (`a`(4)) WHERE `a` > 1 /*!80000 INVISIBLE */ COMMENT 'c' /*T![global_index] GLOBAL */,
  KEY `hypo` (`a`) /* HYPO INDEX */
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
