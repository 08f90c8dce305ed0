import type { Component, Snippet } from 'svelte';

/** From `@lucide/svelte/icons/…`. */
export type Icon = Component<{ size?: number; strokeWidth?: number }>;

export interface Option<Value> {
  value: Value;
  label: string;
}

export interface MenuItem {
  label: string;
  action(): unknown;
  disabled?: boolean;
}

export interface Column<Row> {
  title: string;
  /** What the column sorts by and, unless it has a `cell`, shows. Text is also searched. */
  value?(row: Row): string | number | null;
  /** For numbers. */
  format?(value: number): string;
  cell?: Snippet<[Row]>;
  /** In pixels; 96 by default. */
  width?: number;
  /** Takes a share of any spare width. */
  grow?: boolean;
  align?: 'right';
  help?: string;
}
