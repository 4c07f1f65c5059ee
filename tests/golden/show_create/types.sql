-- v5.4.0
CREATE TABLE `t` (
  `a` tinyint(1) DEFAULT NULL,
  `b` smallint(6) DEFAULT NULL,
  `c` mediumint(5) unsigned zerofill DEFAULT NULL,
  `d` float(12,2) DEFAULT NULL,
  `e` decimal(10,0) DEFAULT NULL,
  `f` bit(1) DEFAULT NULL,
  `g` year(-1) DEFAULT NULL,
  `h` var_string(5) DEFAULT NULL,
  `i` geometry DEFAULT NULL,
  `j` null DEFAULT NULL,
  `k`  DEFAULT NULL,
  `l` time(6) DEFAULT NULL,
  `m` set('a\b','c''\r\n\0') DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v6.4.0
CREATE TABLE `t` (
  `a` tinyint(1) DEFAULT NULL,
  `b` smallint(6) DEFAULT NULL,
  `c` mediumint(5) unsigned zerofill DEFAULT NULL,
  `d` float(12,2) DEFAULT NULL,
  `e` decimal(10,0) DEFAULT NULL,
  `f` bit(1) DEFAULT NULL,
  `g` year(-1) DEFAULT NULL,
  `h` var_string(5) DEFAULT NULL,
  `i` geometry DEFAULT NULL,
  `j` binary(0) DEFAULT NULL,
  `k`  DEFAULT NULL,
  `l` time(6) DEFAULT NULL,
  `m` set('a\b','c''\r\n\0') DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.3.0
CREATE TABLE `t` (
  `a` tinyint(1) DEFAULT NULL,
  `b` smallint(6) DEFAULT NULL,
  `c` mediumint(5) unsigned zerofill DEFAULT NULL,
  `d` float(12,2) DEFAULT NULL,
  `e` decimal(10,0) DEFAULT NULL,
  `f` bit(1) DEFAULT NULL,
  `g` year(-1) DEFAULT NULL,
  `h` var_string(5) DEFAULT NULL,
  `i` geometry DEFAULT NULL,
  `j` binary(0) DEFAULT NULL,
  `k` vector(3) DEFAULT NULL,
  `l` time(6) DEFAULT NULL,
  `m` set('a\b','c''\r\n\0') DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
-- v8.5.0
CREATE TABLE `t` (
  `a` tinyint(1) DEFAULT NULL,
  `b` smallint DEFAULT NULL,
  `c` mediumint(5) unsigned zerofill DEFAULT NULL,
  `d` float(12,2) DEFAULT NULL,
  `e` decimal(10,0) DEFAULT NULL,
  `f` bit(1) DEFAULT NULL,
  `g` year(-1) DEFAULT NULL,
  `h` var_string(5) DEFAULT NULL,
  `i` geometry DEFAULT NULL,
  `j` binary(0) DEFAULT NULL,
  `k` vector(3) DEFAULT NULL,
  `l` time(6) DEFAULT NULL,
  `m` set('a\b','c''\r\n\0') DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
