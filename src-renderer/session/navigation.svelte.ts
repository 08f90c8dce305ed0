export type Step = 'data' | 'features' | 'train' | 'evaluate' | 'export';

export const navigation = $state<{ step: Step }>({ step: 'data' });
