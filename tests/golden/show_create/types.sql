-- v5.4.0
CREATE TABLE `t` (
  `a` tinyint(1) DEFAULT NULL,
  `c` mediumint(5) unsigned zerofill DEFAULT NULL,
  `d` float(12,2) DEFAULT NULL,
  `e` decimal(10,0) DEFAULT NULL,
  `f` bit(1) DEFAULT NULL,
  `g` year(-1) DEFAULT NULL,
  `h` var_string(5) DEFAULT NULL,
  `i` geometry DEFAULT NULL,
  `l` time(6) DEFAULT NULL,
  `m` set('a\b','c''\r\n\0') DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin
